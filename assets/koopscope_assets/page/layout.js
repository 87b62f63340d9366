// Bokeh answers any change of any box by measuring and painting every plot on every page again. Boxes are placed by
// CSS alone, and a plot hears of its new size from the browser. So here each plot lays out only itself.
{
  const { LayoutDOMView } = Bokeh.require("models/layouts/layout_dom")
  const { PlotView } = Bokeh.require("models/plots/plot_canvas")

  Object.defineProperty(LayoutDOMView.prototype, "layoutable_views", {
    get() {
      return this.child_views.filter((view) => view instanceof LayoutDOMView && !(view instanceof PlotView && view._layout_computed))
    },
  })

  LayoutDOMView.prototype.invalidate_layout = function () {
    this.update_layout()
    if (this.parent instanceof LayoutDOMView) {
      this.parent.update_style()
      for (const sibling of this.parent.child_views) sibling.parent_style.clear()
      this.parent._update_layout()
    }
    this.compute_layout()
  }

  LayoutDOMView.prototype.compute_layout = function () {
    for (const view of this.layoutable_views) view.compute_layout()
    this._layout_computed = true
  }

  PlotView.prototype.compute_layout = function () {
    this.measure_layout()
    this.update_bbox()
    this._compute_layout()
    this.after_layout()
    this._layout_computed = true
  }
}
