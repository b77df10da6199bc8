"""The index of more pictures than a search can read.

Pictures that are alike share a cell. A search reads every cell's centre, then a sketch of each
picture in the closest cells, and last the whole vectors of the best few, from their videos' own
folders. It can thus miss a picture, but every score that it goes by in the end is exact.
"""

import numpy as np
from numpy.typing import NDArray

from sitegen.recognise.vocabulary import Vectors, unit
from sitegen.site.collection_files import DataFiles, packed_steps
from sitegen.site.search_vectors import SCALES, sketched

CELL_PICTURES = 100
MOST_CELLS = 1024
SAMPLE_A_CELL, ROUNDS = 16, 5
AT_ONCE = 4096


def write_cells(places: Vectors, files: DataFiles) -> dict[str, object]:
    """Write a file for each cell, and return what a search needs to choose among them."""
    cells = _cells_of(places, min(len(places) // CELL_PICTURES + 1, MOST_CELLS))
    written, centres = sketched(np.stack([places[members].mean(0) for members in cells]))
    for cell, (members, centre) in enumerate(zip(cells, centres, strict=True)):
        sketches, _ = sketched(places[members] - centre)
        files.write(f"pictures-{cell}", (packed_steps(members.tolist()), sketches))
    return {
        "sizes": [len(members) for members in cells],
        "centres": written,
        "lengths": [round(max(size, 0.01), 2) for size in np.linalg.norm(centres, axis=1).tolist()],
        "scales": SCALES.round(6).tolist(),
    }


def _cells_of(places: Vectors, count: int) -> list[NDArray[np.intp]]:
    """Each cell's pictures, by k-means on a sample. Nothing is random, so a rebuild repeats it."""
    sample = places[:: max(len(places) // (count * SAMPLE_A_CELL), 1)]
    centres = sample[np.linspace(0, len(sample) - 1, count).astype(int)]
    for _ in range(ROUNDS):
        centres = unit(np.stack([sample[each].sum(0) for each in _nearest(sample, centres)]))
    # A view that recurs thousands of times, such as a newsreader, must not make one huge file.
    most = 3 * len(places) // count
    parts = (np.array_split(each, -(-len(each) // most)) for each in _nearest(places, centres))
    return [part for some in parts for part in some]


def _nearest(places: Vectors, centres: Vectors) -> list[NDArray[np.intp]]:
    """For each centre that has any, the pictures that are nearest to it."""
    batches = np.split(places, range(AT_ONCE, len(places), AT_ONCE))
    nearest = np.concatenate([(batch @ centres.T).argmax(1) for batch in batches])
    order = nearest.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(nearest[order])) + 1)
