from koopscope_dashboard.parts import Action, Buttons  # noqa
