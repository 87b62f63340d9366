import sys

from koopscope_dashboard.work import jobs

sys.modules[__name__] = jobs
