from koopscope_dashboard.pages.limits.page import LimitsPage

__all__ = ["LimitsPage"]
