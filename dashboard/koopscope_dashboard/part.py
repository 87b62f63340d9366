from koopscope_dashboard.parts import Part, script  # noqa
