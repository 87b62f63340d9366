"""h on a grid, as upper bounds from the eigenvectors, from first subspaces, and from refined ones."""

from collections.abc import Iterator

import numpy as np

from koopscope.parallel import parallel_map, worker_count
from koopscope.pseudospectrum.accuracy import final_accuracy
from koopscope.pseudospectrum.anchors import Anchor, anchor_at
from koopscope.pseudospectrum.cones import Cones
from koopscope.pseudospectrum.fill import fill
from koopscope.pseudospectrum.matrices import Matrices
from koopscope.pseudospectrum.patch import LARGEST_WHOLE, Patch
from koopscope.pseudospectrum.tiling import Tile, distinct_ascending, tile_grid

PREVIEW_LOOSENESS = 30
# Each tile brings about two factors of 4N² bytes. Tiles go in batches whose factors take about this much.
BATCH_BYTES = 2**28


def pictures(matrices: Matrices, cones: Cones, re: np.ndarray, im: np.ndarray) -> Iterator[np.ndarray]:
    """Ever lower bounds on h for any axes. Nothing is computed before it is asked for."""
    if re.size == 0 or im.size == 0:
        yield np.empty((len(im), len(re)))
        return
    re, columns = distinct_ascending(re)
    im, rows = distinct_ascending(abs(im) if matrices.is_real else im)  # for real matrices h(z̄) = h(z)
    for squares in _falling_squares(matrices, cones, re, im):
        yield np.sqrt(squares.clip(min=0))[rows][:, columns]


def _falling_squares(matrices: Matrices, cones: Cones, re: np.ndarray, im: np.ndarray) -> Iterator[np.ndarray]:
    """One array of h² on strictly ascending axes, lowered in place between yields."""
    squares = cones.squares(re, im)
    yield squares

    accuracy = final_accuracy(matrices.rounding(np.complex128), max(np.ptp(re), np.ptp(im)))
    anchors: dict[complex, Anchor] = {}

    def lower(tile: Tile, parts: np.ndarray, looseness: float = 1) -> None:
        known = squares[tile.rows, tile.columns]
        np.minimum(known, fill(parts, re[tile.columns], im[tile.rows], known, accuracy.times(looseness)), out=known)

    def start(tile: Tile) -> tuple[Tile, Patch]:
        rows, columns = tile.sample
        patch = Patch(matrices, cones, (re[columns] + 1j * im[rows]).ravel(), [anchors[z] for z in tile.corners])
        lower(tile, patch.subspace.parts, PREVIEW_LOOSENESS)
        return tile, patch

    def finish(started: tuple[Tile, Patch]) -> None:
        tile, patch = started
        patch.refine(squares[tile.sample].ravel(), accuracy, tests=2 * matrices.block)
        lower(tile, patch.subspace.parts)

    tiles = tile_grid(re, im)
    if matrices.size <= LARGEST_WHOLE:
        parallel_map(lambda tile: lower(tile, matrices.parts), tiles)
        yield squares
        return
    count = max(BATCH_BYTES // (8 * matrices.size**2), 2 * worker_count())
    for batch in (tiles[first : first + count] for first in range(0, len(tiles), count)):
        # The dearest work goes first, so that the cores finish together: complex anchors, and tiles where h is low.
        corners = sorted({z for tile in batch for z in tile.corners}, key=lambda z: z.imag == 0)
        anchors = {z: anchors[z] for z in corners if z in anchors}
        new = [z for z in corners if z not in anchors]
        anchors |= zip(new, parallel_map(lambda z: anchor_at(matrices, z, cones.least(z), accuracy), new), strict=True)
        started = parallel_map(start, batch)
        yield squares
        parallel_map(finish, sorted(started, key=lambda pair: squares[pair[0].sample].mean()))
        del started
    yield squares
