def test_offline_the_torus_opens_and_every_tab_draws(offline):
    offline.open("page=spectral-type&count=3000")
    assert "(simulated)" in offline.headline() and "looks quasiperiodic" in offline.headline()
    offline.nudge("Kernel order", 1)
    offline.sees("kernel of order 3")
    offline.nudge("Smoothing", 1)
    offline.sees("ε = 0.0067")
    offline.page.get_by_text("f₂", exact=True).click()
    offline.until("location.search.includes('view.line=2')")
    offline.choose("Observable", "second")
    offline.sees("looks periodic")
    offline.choose("Observable", "All variables together")
    for tab, words in {
        "Eigenvalue share": "Yes, so far",
        "Four flows": "Simulated systems stand in",
        "Coherent patterns": "leading patterns oscillate",
        "Generator": "the smoothest oscillations turn at",
    }.items():
        offline.tab(tab)
        offline.sees(words)
    offline.page.get_by_role("button", name="Try the Lorenz system").click()
    offline.sees("looks continuous")
    offline.settle()


def test_the_four_cavity_flows(stocked):
    stocked.open("page=spectral-type&view.tab=flows&theme=dark")
    assert stocked.headline().startswith("Cavity flow, Re 16,000.")
    for words in ("Periodic, 100%", "Quasiperiodic", "Mixed", "Continuous, 0%", "Eigenfunction of period 6.26"):
        stocked.sees(words)
    stocked.nudge("Line", 1)
    stocked.sees("Eigenfunction of period 3.13")
    stocked.settle()
