import sys

from koopscope_dashboard.work import cache

sys.modules[__name__] = cache
