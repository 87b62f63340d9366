"""Forecasts that are chosen, and given their spread, by a backtest on the data before their start."""

from koopscope.forecasting.backtest import backtest
from koopscope.forecasting.density import densities
from koopscope.forecasting.methods import METHODS
from koopscope.forecasting.outlook import Outlook, forecast, predict

__all__ = ["METHODS", "Outlook", "backtest", "densities", "forecast", "predict"]
