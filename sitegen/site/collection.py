"""The page that leads to every video."""

from collections.abc import Mapping
from pathlib import Path

from sitegen.exports.metadata import collection_open_graph
from sitegen.exports.writing import write_collection_exports
from sitegen.settings import SiteSettings
from sitegen.site.collection_cards import by_title, card
from sitegen.site.collection_index import write_search_data
from sitegen.site.environment import write_page
from sitegen.summary import Summary
from sitegen.theme import load_words

FIRST_CARDS = 60
LIST_FOLDER = "_list"
STYLES = ("collection/collection.css",)
SCRIPTS = (
    "video/common.js",
    *(f"collection/{name}.js" for name in ("data", "words", "search", "hits", "cards", "browse")),
)


def write_collection(summaries: Mapping[str, Summary], folder: Path, site: SiteSettings) -> None:
    """Write index.html and its files into an empty folder. The keys are the videos' addresses.

    Every name written begins with "_" or holds a ".", and so is no video's address. The page
    holds only the first cards: its script brings the rest, and without one a plain list does.
    """
    summaries = by_title(summaries)
    cards = [card(summary, address) for address, summary in summaries.items()]
    name = site.name or load_words("collection", site)["heading"]
    if len(cards) > FIRST_CARDS:
        (folder / LIST_FOLDER).mkdir()
        write_page("list", folder / LIST_FOLDER, site, ["collection/list.css"], [], cards=cards)
    if site.base_url:
        write_collection_exports(summaries, folder, name, site.base_url)
    write_page(
        "collection",
        folder,
        site,
        STYLES,
        SCRIPTS,
        name=name,
        cards=cards[:FIRST_CARDS],
        total=len(cards),
        list_folder=LIST_FOLDER,
        search=write_search_data(list(summaries.values()), cards, folder),
        open_graph=collection_open_graph(summaries, name, site),
    )
