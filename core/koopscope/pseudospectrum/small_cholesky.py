"""Cholesky factors RR* of a few dozen rows, where compiled loops outrun LAPACK.

Real and imaginary parts lie in separate arrays, so that sums along a row vectorise. R's diagonal is kept inverted.
"""

import math

import numpy as np

from koopscope.pseudospectrum.compiled import inner


@inner
def factorise(real: np.ndarray, imag: np.ndarray) -> bool:
    """Overwrite the lower triangle of a Hermitian matrix of even size with R. False unless positive definite.

    It goes by blocks [[a, b], [c, d]], so that each number loaded serves four products. The complex arithmetic is
    spelled out as x + iy, which lets the compiler fuse each product with its sum.
    """
    for column in range(len(real) // 2):
        left = right = link_x = link_y = 0.0
        for row in range(column, len(real) // 2):
            i, j = 2 * row, 2 * column
            ax = ay = bx = by = cx = cy = dx = dy = 0.0
            for k in range(j):
                ux, uy, vx, vy = real[i, k], imag[i, k], real[i + 1, k], imag[i + 1, k]
                sx, sy, tx, ty = real[j, k], imag[j, k], real[j + 1, k], imag[j + 1, k]
                ax, ay = ax + (ux * sx + uy * sy), ay + (uy * sx - ux * sy)
                bx, by = bx + (ux * tx + uy * ty), by + (uy * tx - ux * ty)
                cx, cy = cx + (vx * sx + vy * sy), cy + (vy * sx - vx * sy)
                dx, dy = dx + (vx * tx + vy * ty), dy + (vy * tx - vx * ty)
            ax, ay, bx, by = real[i, j] - ax, imag[i, j] - ay, real[i, j + 1] - bx, imag[i, j + 1] - by
            cx, cy, dx, dy = real[i + 1, j] - cx, imag[i + 1, j] - cy, real[i + 1, j + 1] - dx, imag[i + 1, j + 1] - dy
            if i == j:
                link_x, link_y = cx / ax, cy / ax
                pivot = dx - cx * link_x - cy * link_y
                if not (ax > 0 and pivot > 0):
                    return False
                real[j, j] = left = 1 / math.sqrt(ax)
                real[j + 1, j + 1] = right = 1 / math.sqrt(pivot)
            else:
                real[i, j], imag[i, j] = ax * left, ay * left
                real[i, j + 1] = (bx - ax * link_x - ay * link_y) * right
                imag[i, j + 1] = (by - ay * link_x + ax * link_y) * right
                real[i + 1, j + 1] = (dx - cx * link_x - cy * link_y) * right
                imag[i + 1, j + 1] = (dy - cy * link_x + cx * link_y) * right
            real[i + 1, j], imag[i + 1, j] = cx * left, cy * left
    return True


@inner
def iterate(real: np.ndarray, imag: np.ndarray, vector: np.ndarray) -> tuple[float, float]:
    """One step of inverse iteration in place. Returns 1 / v*(RR*)⁻¹v before it and v*RR*v after, for unit v."""
    last = vector.shape[1] - 1
    start = halfway = length = 0.0
    for i in range(last + 1):
        x, y = vector[0, i], vector[1, i]
        start += x * x + y * y
        for k in range(i):
            r, s, u, v = real[i, k], imag[i, k], vector[0, k], vector[1, k]
            x, y = x - (r * u - s * v), y - (r * v + s * u)
        vector[0, i], vector[1, i] = x, y = x * real[i, i], y * real[i, i]
        halfway += x * x + y * y
    for done in range(last + 1):
        i = last - done
        vector[0, i], vector[1, i] = x, y = vector[0, i] * real[i, i], vector[1, i] * real[i, i]
        length += x * x + y * y
        for k in range(i):
            r, s = real[i, k], imag[i, k]
            vector[0, k] -= r * x + s * y
            vector[1, k] -= r * y - s * x
    scale = 1 / math.sqrt(length)
    for i in range(last + 1):
        vector[0, i] *= scale
        vector[1, i] *= scale
    return start / halfway, halfway / length
