from koopscope_dashboard.pages.forecast.page import ForecastPage

__all__ = ["ForecastPage"]
