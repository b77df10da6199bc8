"""Manifests and their collection, by IIIF Presentation 3 (https://iiif.io/api/presentation/3.0/)."""

import html
from collections import Counter
from collections.abc import Iterator, Mapping

from sitegen.exports.chapters import Section, chapters
from sitegen.exports.urls import (
    COLLECTION_FILE,
    MANIFEST_FILE,
    PAGE_FILE,
    folder_url,
    site_url,
    video_type,
    video_url,
)
from sitegen.exports.vtt import caption_files
from sitegen.summary import SUMMARY_FILE, Summary

CONTEXT = "http://iiif.io/api/presentation/3/context.json"

Resource = dict[str, object]
LanguageMap = dict[str, list[str]]


def manifest(summary: Summary, address: str, base_url: str, words: Mapping[str, str]) -> Resource:
    """One canvas painted with the video, and a Range for each chapter.

    `words` are the video page's, which name the catalogue's fields.
    """
    folder = folder_url(base_url, address)
    details = summary.details
    fields = [
        (words["date"], details.date),
        (words["creator"], details.creator),
        (words["subject"], details.subject),
        (words["identifier"], details.identifier),
        *details.extra.items(),
    ]
    return _without_empty(
        {
            "@context": CONTEXT,
            **_reference(summary, folder),
            "summary": details.description and _markup_free(details.description),
            "metadata": [_entry(name, text) for name, text in fields if text],
            # "rights" takes only a licence's address, and the catalogue's cell is free text.
            "requiredStatement": details.rights and _entry(words["rights"], details.rights),
            "homepage": [_page(folder, summary.title)],
            "seeAlso": [_data(folder)],
            "partOf": [{"id": site_url(base_url) + COLLECTION_FILE, "type": "Collection"}],
            "items": [_canvas(summary, folder, words)],
            "structures": [_contents(summary, folder)],
        }
    )


def collection(summaries: Mapping[str, Summary], name: str, base_url: str) -> Resource:
    """References to the manifests of `summaries`, whose keys are their addresses."""
    return {
        "@context": CONTEXT,
        "id": site_url(base_url) + COLLECTION_FILE,
        "type": "Collection",
        "label": _plain(name),
        "homepage": [_page(site_url(base_url), name)],
        "items": [
            _reference(summary, folder_url(base_url, address))
            for address, summary in summaries.items()
        ],
    }


def _reference(summary: Summary, folder: str) -> Resource:
    return {
        "id": folder + MANIFEST_FILE,
        "type": "Manifest",
        "label": _plain(summary.title),
        "thumbnail": [_picture(folder + summary.poster_frame.image, summary)],
    }


def _canvas(summary: Summary, folder: str, words: Mapping[str, str]) -> Resource:
    canvas, source = f"{folder}canvas", summary.source
    duration = round(source.duration, 3)  # As the Ranges are, so that the last ends on the canvas.
    video: Resource = {
        "id": video_url(summary, folder),
        "type": "Video",
        "format": video_type(summary),
        "duration": duration,
    }
    captions: list[Resource] = [
        {
            "id": folder + name,
            "type": "Text",
            "format": "text/vtt",
            "label": _plain(label),
            "language": subtitles.language,
        }
        for (name, subtitles), label in zip(
            caption_files(summary).items(), _track_labels(summary, words), strict=True
        )
    ]
    return _without_empty(
        {
            "id": canvas,
            "type": "Canvas",
            "label": _plain(summary.title),
            "width": source.width,
            "height": source.height,
            "duration": duration,
            "thumbnail": [_picture(folder + summary.poster_frame.image, summary)],
            "placeholderCanvas": _poster_canvas(summary, folder),
            "items": [_annotations(canvas, "painting", [video])],
            "annotations": captions and [_annotations(canvas, "supplementing", captions)],
        }
    )


def _track_labels(summary: Summary, words: Mapping[str, str]) -> Iterator[str]:
    """Such as "it, for the deaf". No two are alike, since a viewer's menu shows nothing else."""
    seen: Counter[str] = Counter()
    for track in summary.subtitles:
        marks = filter(None, (track.kind, "automatic" * track.automatic))
        label = ", ".join([track.language or words["captions"], *(words[mark] for mark in marks)])
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label} ({seen[label]})"


def _poster_canvas(summary: Summary, folder: str) -> Resource:
    """Ramp and Clover take their poster from this, and not from the thumbnail."""
    canvas = f"{folder}canvas/poster"
    poster = _picture(folder + summary.poster_frame.image, summary)
    return {
        "id": canvas,
        "type": "Canvas",
        "width": poster["width"],
        "height": poster["height"],
        "items": [_annotations(canvas, "painting", [poster])],
    }


def _annotations(canvas: str, motivation: str, bodies: list[Resource]) -> Resource:
    return {
        "id": f"{canvas}/{motivation}",
        "type": "AnnotationPage",
        "items": [
            {
                "id": f"{canvas}/{motivation}/{number}",
                "type": "Annotation",
                "motivation": motivation,
                "body": _without_empty(body),
                "target": canvas,
            }
            for number, body in enumerate(bodies, 1)
        ],
    }


def _contents(summary: Summary, folder: str) -> Resource:
    """The Ranges have no "thumbnail-nav" behaviour, because the Ramp player hides those."""
    return {
        "id": f"{folder}range",
        "type": "Range",
        "label": _plain(summary.title),
        "items": [
            _range(f"{folder}range/{number}", chapter, summary, folder)
            for number, chapter in enumerate(chapters(summary), 1)
        ],
    }


def _range(url: str, chapter: Section, summary: Summary, folder: str) -> Resource:
    stretch = f"{folder}canvas#t={chapter.start:.3f},{chapter.end:.3f}"
    return _without_empty(
        {
            "id": url,
            "type": "Range",
            "label": _plain(chapter.label),
            "thumbnail": chapter.image and [_picture(folder + chapter.image, summary)],
            "items": [{"id": stretch, "type": "Canvas"}],
        }
    )


def _picture(url: str, summary: Summary) -> Resource:
    width, height = summary.thumbnail_size
    return {"id": url, "type": "Image", "format": "image/webp", "width": width, "height": height}


def _page(folder: str, title: str) -> Resource:
    return {"id": folder + PAGE_FILE, "type": "Text", "label": _plain(title), "format": "text/html"}


def _data(folder: str) -> Resource:
    return {
        "id": folder + SUMMARY_FILE,
        "type": "Dataset",
        "label": _plain(SUMMARY_FILE),
        "format": "application/json",
    }


def _entry(label: str, text: str) -> Resource:
    return {"label": _plain(label), "value": _markup_free(text)}


def _plain(text: str) -> LanguageMap:
    """The catalogue does not say what language it is in."""
    return {"none": [text]}


def _markup_free(text: str) -> LanguageMap:
    """For values that viewers may read as HTML (section 4.5): escaped, if there is any doubt."""
    escaped = html.escape(text, quote=False)
    return _plain(text if escaped == text else f"<span>{escaped}</span>")


def _without_empty(resource: Resource) -> Resource:
    return {name: value for name, value in resource.items() if value}
