"""The commands of `koopscope`. Only `serve` and `prepare` load the dashboard."""
