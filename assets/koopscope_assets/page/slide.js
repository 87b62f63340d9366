parts.slide = ({ model }) => {
  const card = make("aside", { className: "card lesson", ariaLabel: "Lesson" })
  const answer = make("div", { className: "answer", ariaLive: "polite" })
  const button = (label, place, more = {}) => make("button", { onclick: () => (model.place = place), ...more }, label)
  const showAnswer = () => (answer.innerHTML = model.answer || "<p>Working it out…</p>")

  const draw = () => {
    const { key, lesson, number, steps, title, task, has_answer, revealed } = model.content
    if (!key) return
    const hadFocus = card.matches(":focus-within")
    const isAsking = has_answer && !revealed
    const onward = number < steps ? button("Next", `${key}/${number + 1}`) : button("Finish", "")
    const main = isAsking ? button("Show the answer", `${key}/${number}/answer`) : onward
    main.className = "main"
    answer.hidden = !revealed
    card.replaceChildren(
      make("header", {}, make("span", {}, `${lesson} · ${number} of ${steps}`), button("Leave", "", { title: "Close the lesson, and keep this view" })),
      make("progress", { value: number, max: steps, ariaLabel: "Progress through the lesson" }),
      make("h2", {}, title),
      make("div", { innerHTML: task }),
      answer,
      make(
        "footer",
        {},
        button("Back", `${key}/${number - 1}`, { disabled: number === 1 }),
        make("button", { onclick: () => model.send_msg({}), title: "Put the controls back as this step sets them" }, "Reset"),
        main,
      ),
    )
    if (hadFocus) main.focus({ preventScroll: true })
  }
  model.on(["place", "finished"], () => (card.ariaBusy = model.place !== model.finished))
  follow(model, ["content"], draw)
  follow(model, ["answer"], showAnswer)
  return card
}
