from koopscope_dashboard.parts import Sheet  # noqa
