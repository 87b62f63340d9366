"""Pictures of results. Charts are plain functions to HoloViews objects, usable in a notebook.

The complex plane and the maps repaint many times a second, so they are Bokeh figures updated in place.
"""
