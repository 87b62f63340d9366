from koopscope_dashboard.pages.your_data.page import YourDataPage

__all__ = ["YourDataPage"]
