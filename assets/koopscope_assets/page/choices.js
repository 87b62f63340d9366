// `model.options` holds [label, value, group] for each choice.
function placeOf(model, value) {
  return model.options.findIndex((option) => option[1] === value)
}

parts.select = ({ model }) => {
  const menu = make("select", { onchange: () => (model.value = model.options[menu.selectedIndex][1]) })
  const mark = () => (menu.selectedIndex = placeOf(model, model.value))
  follow(model, ["options"], () => {
    menu.replaceChildren()
    for (const [label, , group] of model.options) {
      if (group && menu.lastChild?.label !== group) menu.append(make("optgroup", { label: group }))
      const owner = group ? menu.lastChild : menu
      owner.append(new Option(label))
    }
    mark()
  })
  model.on("value", mark)
  return labelled(model, [menu], menu)
}

parts.chips = ({ model }) => {
  const chosen = () => model.value ?? []
  const menu = make("select", { onchange: () => (model.value = [...chosen(), model.options[menu.value][1]]) })
  menu.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow")) return
    event.preventDefault() // on a closed menu, each press would add an entry
    menu.showPicker()
  }
  const chips = make("span")
  const chip = ([label, value]) => {
    const onclick = () => ((model.value = chosen().filter((other) => other !== value)), menu.focus({ preventScroll: true }))
    return make("button", { className: "chip", title: "Remove it", ariaLabel: `Remove ${label}`, onclick }, label)
  }
  follow(model, ["options", "value"], () => {
    const isChosen = ([, value]) => chosen().includes(value)
    chips.replaceChildren(...model.options.filter(isChosen).map(chip))
    const others = model.options.flatMap((option, index) => (isChosen(option) ? [] : [new Option(option[0], index)]))
    const prompt = make("option", { disabled: true, selected: true }, "Add…")
    menu.replaceChildren(prompt, ...others)
  })
  return labelled(model, [menu], make("div", { className: "chips" }, menu, chips))
}

// One button for each choice. `marks(isChosen)` gives the properties that tell them apart.
function buttonsFor(model, holder, marks) {
  const mark = () => [...holder.children].forEach((button, index) => Object.assign(button, marks(index === placeOf(model, model.value))))
  follow(model, ["options"], () => {
    holder.replaceChildren(...model.options.map(([label, value]) => make("button", { onclick: () => (model.value = value) }, label)))
    mark()
  })
  model.on("value", mark)
  return holder
}

parts.segments = ({ model }) => {
  const group = make("div", { className: "segments", role: "group", ariaLabel: model.label })
  return make("div", { className: "field level" }, buttonsFor(model, group, (ariaPressed) => ({ ariaPressed })), explanation(model))
}

parts.tabs = ({ model }) => {
  const list = make("div", { className: "tabs", role: "tablist", ariaLabel: model.label })
  list.onkeydown = ({ key, target }) => {
    const [first, last] = [list.firstChild, list.lastChild]
    const next = { ArrowLeft: target.previousSibling ?? last, ArrowRight: target.nextSibling ?? first }
    next[key]?.focus()
  }
  const centre = () => {
    const open = list.children[placeOf(model, model.value)]
    if (open) list.scrollLeft = open.offsetLeft - list.offsetLeft + (open.offsetWidth - list.offsetWidth) / 2
  }
  model.on("value", centre)
  new ResizeObserver(centre).observe(list)
  return buttonsFor(model, list, (isOpen) => ({ role: "tab", ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 }))
}
