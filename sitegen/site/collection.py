"""The page that leads to every video."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

from sitegen.exports.dates import date_order
from sitegen.exports.metadata import collection_open_graph
from sitegen.exports.writing import write_collection_exports
from sitegen.settings import SiteSettings
from sitegen.site.collection_cards import Card, by_title, card
from sitegen.site.collection_facets import Facet, facets_of
from sitegen.site.collection_files import DATA_FOLDER, DataFiles
from sitegen.site.collection_index import write_index
from sitegen.site.environment import write_page
from sitegen.site.search_inside import is_recognised
from sitegen.summary import Summary
from sitegen.theme import load_words

FIRST_CARDS = 60
LIST_FOLDER = "_list"
CARDS_BYTES = 3_000
STYLES = ["search/moments.css"]
STYLES += [f"collection/{name}.css" for name in ("collection", "filters", "results")]
SCRIPTS = ["collection/browse.js"]
RECOGNISED_STYLES = [*STYLES, "search/pictures.css"]
RECOGNISED_SCRIPTS = ["collection/recognised.js"]


def write_collection(summaries: Mapping[str, Summary], folder: Path, site: SiteSettings) -> None:
    """Write index.html and its files into an empty folder. The keys are the videos' addresses.

    Every name written begins with "_" or holds a ".", and so is no video's address. The page
    holds only the first cards: its script brings the rest, and without one a plain list does.
    """
    summaries = by_title(summaries)
    details = [summary.details for summary in summaries.values()]
    order = date_order((each.date for each in details), site.date_order)
    cards = [card(summary, address, order) for address, summary in summaries.items()]
    facets = facets_of(details, [each.sortable_date for each in cards])
    words = load_words("base", site) | load_words("collection", site)
    name = site.name or words["heading"]
    if len(cards) > FIRST_CARDS:
        (folder / LIST_FOLDER).mkdir()
        write_page("list", folder / LIST_FOLDER, site, ["collection/list.css"], [], cards=cards)
    if site.base_url:
        write_collection_exports(summaries, folder, name, site.base_url)
    recognised = any(map(is_recognised, summaries.values()))
    write_page(
        "collection",
        folder,
        site,
        RECOGNISED_STYLES if recognised else STYLES,
        RECOGNISED_SCRIPTS if recognised else SCRIPTS,
        words=words | load_words("search", site) if recognised else words,
        name=name,
        cards=cards[:FIRST_CARDS],
        total=len(cards),
        list_folder=LIST_FOLDER,
        filters=[facet.name for facet in facets if facet.narrows],
        wide=_mostly_wide(list(summaries.values())),
        search=_write_data(summaries, cards, facets, folder, site),
        open_graph=collection_open_graph(summaries, name, site),
    )


def _mostly_wide(summaries: Sequence[Summary]) -> bool:
    """No picture is cropped, so the cards take the shape that leaves the fewest with borders."""
    wide = sum(each.source.width > 1.5 * each.source.height for each in summaries)
    return 2 * wide > len(summaries)


def _write_data(
    summaries: Mapping[str, Summary],
    cards: Sequence[Card],
    facets: Sequence[Facet],
    folder: Path,
    site: SiteSettings,
) -> dict[str, object]:
    """Write what the page's script loads, and return what it must know to read that."""
    files = DataFiles(folder / DATA_FOLDER)
    dates = [each.sortable_date for each in cards]
    ranks = {date: rank for rank, date in enumerate(sorted({"", *dates}))}
    videos = {
        "dates": [ranks[date] for date in dates],
        "seconds": [each.seconds for each in cards],
        "facets": facets,
        "cards": [piece.first for piece in files.write_table("cards", cards, CARDS_BYTES)],
    }
    files.write("videos", videos)
    in_order = list(summaries.values())
    settings = write_index(in_order, [_catalogue_row(each) for each in in_order], files)
    if any(any(each.looks) for each in in_order):
        from sitegen.site.search_pictures import write_picture_index, write_vocabulary  # numpy.

        write_vocabulary(folder, site)
        settings |= write_picture_index(summaries, files, site)
    return settings | {"folder": DATA_FOLDER, "version": files.version}


def _catalogue_row(summary: Summary) -> list[str]:
    _title, *fields, extra = astuple(summary.details)
    return [summary.title, *filter(None, (*fields, *extra.values()))]
