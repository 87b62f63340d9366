def reaches(source):
    return f"Math.max(...model('basin {source}').data.x.filter(isFinite))"


def test_a_visit_to_the_stability_page(offline):
    offline.open("page=stability&view.sweep=2500")
    offline.sees("The prediction held.")
    assert offline.headline().startswith("Reversed van der Pol (simulated).") and "misclassified" in offline.headline()
    offline.until(" && ".join(f"Math.abs({reaches(line)} - 2) < 0.08" for line in ("boundary", "truth", "safe")))
    offline.click("basin", 2.5, -2)
    offline.sees("outside. The simulated trajectory does not return.")
    level = offline.slider("Level")
    rungs = level.get_attribute("max")
    level.hover()
    offline.page.mouse.down()
    offline.until("location.search.includes('view.level=0.2')")
    assert level.get_attribute("max") == rungs  # the chosen level's rung stays while the thumb is held
    offline.page.mouse.up()
    offline.nudge("Level", 2)
    offline.until(f"{reaches('boundary')} < 1.8")
    offline.click("basin", 1.85, 0)
    offline.sees("The prediction failed.")
    offline.nudge("Start in x", 5)
    offline.sees("The prediction held.")
    offline.nudge("Samples", -2)
    offline.sees("learned from 625 samples")
    offline.tab("Distance")
    offline.sees("next to the equilibrium")
    offline.tab("Operator")
    offline.sees("From 625 to 2,500 samples, the spectral radius is at most 0.37")

    offline.tab("Trajectory")
    offline.choose("Source", "Duffing oscillator")
    offline.sees("as when there is no damping")
    offline.page.get_by_role("button", name="Open Damped Duffing oscillator").click()
    offline.sees("return to (1, 0)")
    offline.choose("Equilibrium", "(−1, 0)")
    offline.sees("return to (−1, 0)")
