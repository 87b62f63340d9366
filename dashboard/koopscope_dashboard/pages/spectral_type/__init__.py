from koopscope_dashboard.pages.spectral_type.page import SpectralTypePage

__all__ = ["SpectralTypePage"]
