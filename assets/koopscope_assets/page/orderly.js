// Bokeh builds views in the background, and a change that reaches a half-built one throws, losing the rest of its
// message. So a message that brings new plots holds up the next until they stand.
const LONGEST_WAIT_MS = 3000

function applyInOrder(bokehDocument) {
  const apply = bokehDocument.apply_json_patch.bind(bokehDocument)
  const applyAndWait = async (patch, buffers) => {
    const known = bokehDocument.all_models
    apply(patch, buffers)
    const arrivals = [...bokehDocument.all_models].filter((model) => !known.has(model))
    // Bokeh would send these back whole with their first event, which a component cannot be.
    for (const model of arrivals) bokehDocument._new_models.delete(model)
    const building = new Set(arrivals.filter((model) => model.type === "Figure"))
    for (const deadline = performance.now() + LONGEST_WAIT_MS; building.size && performance.now() < deadline; ) {
      await new Promise((resolve) => setTimeout(resolve, 15))
      for (const view of Bokeh.index.all_views()) if (building.has(view.model) && view.has_finished()) building.delete(view.model)
    }
  }
  let queue = Promise.resolve()
  bokehDocument.apply_json_patch = (patch, buffers) => void (queue = queue.then(() => applyAndWait(patch, buffers)).catch(reportError))
}
