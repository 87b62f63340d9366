from koopscope_dashboard.pages.stability.page import StabilityPage

__all__ = ["StabilityPage"]
