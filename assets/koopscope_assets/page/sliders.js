function figureOf(value) {
  return value === null ? "all" : value.toLocaleString("en-US", { maximumSignificantDigits: 7 }).replace("-", "−")
}

// The track is coloured between two places.
function fillTrack(track, { min, max }, from, to) {
  for (const [name, place] of Object.entries({ from, to })) track.style.setProperty(`--${name}`, (place - min) / (max - min || 1))
}

parts.slider = ({ model }) => {
  const [input, reading] = [make("input", { type: "range" }), make("b")]
  const track = make("div", { className: "track" }, input)
  let rungs
  let isHeld = false // new rungs wait, or the thumb would jump under the pointer
  const draw = () => {
    const { start, end, step, value } = model
    if (!isHeld) rungs = model.rungs
    Object.assign(input, rungs ? { max: rungs.length - 1, value: rungs.indexOf(value) } : { min: start, max: end, step, value })
    reading.textContent = input.ariaValueText = model.reading || (rungs?.includes(value) || value !== null ? figureOf(value) : "…")
    fillTrack(track, input, input.min, input.value)
  }
  input.oninput = () => (model.value = rungs ? rungs[input.value] : input.valueAsNumber)
  input.onpointerdown = () => (isHeld = true)
  input.onpointerup = input.onpointercancel = input.onblur = () => setTimeout(() => ((isHeld = false), draw()))
  follow(model, ["value", "start", "end", "step", "reading", ...(model.rungs ? ["rungs"] : [])], draw)
  return labelled(model, [input], track, ": ", reading)
}

parts.range = ({ model }) => {
  const [low, high, reading] = [make("input", { type: "range" }), make("input", { type: "range" }), make("b")]
  const track = make("div", { className: "track two" }, low, high)
  const draw = () => {
    const { start, end, step } = model
    const [from, to] = model.value ?? [start, end]
    Object.assign(low, { min: start, max: end, step, value: from, ariaValueText: `from ${from}` })
    Object.assign(high, { min: start, max: end, step, value: to, ariaValueText: `to ${to}` })
    reading.textContent = `${from}–${to}`
    fillTrack(track, low, from, to)
  }
  const moveTo = (from, to) => ((model.value = [from, to]), draw())
  low.oninput = () => moveTo(Math.min(low.value, high.value - model.step), +high.value)
  high.oninput = () => moveTo(+low.value, Math.max(high.value, +low.value + model.step))
  follow(model, ["value", "start", "end", "step"], draw)
  return labelled(model, [low, high], track, ": ", reading)
}
