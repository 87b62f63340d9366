"""Data that stays on disk or on a cluster, and is read piece by piece. Only this package imports Dask."""
