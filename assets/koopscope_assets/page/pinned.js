parts.pinned = ({ model }) => {
  const card = make("aside", { className: "card pinned", ariaLabel: "Pinned result" })
  let drawn = 0
  const draw = async () => {
    if (drawn === model.pins) return
    drawn = model.pins
    const [title, headline, method, query] = model.caption
    await new Promise((resolve) => requestAnimationFrame(resolve)) // the result may have come in the same message
    const pictures = figuresOnScreen().map(pictureOf)
    const settings = [...new URLSearchParams(query)].filter(([name]) => !["theme", "lesson"].includes(name))
    card.replaceChildren(
      make("header", {}, make("span", {}, "Pinned"), make("button", { title: "Put this result away", onclick: () => model.send_msg({}) }, "Unpin")),
      make("p", {}, make("b", {}, title + " "), headline),
      ...(await Promise.all(pictures.slice(0, 1))),
      make("p", { className: "quiet" }, settings.map((entry) => entry.join(" = ")).join(" · ")),
      make("p", { className: "quiet" }, method),
      ...(await Promise.all(pictures.slice(1))),
    )
  }
  follow(model, ["pins"], draw)
  return card
}
