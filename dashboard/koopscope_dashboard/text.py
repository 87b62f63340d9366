from koopscope_dashboard.parts import ASSETS, Text  # noqa
from koopscope_dashboard.wording import complex_text, group_name  # noqa
