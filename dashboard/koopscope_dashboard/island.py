import panel as pn


def Island(content, **layout):
    return pn.Column(content, **({"margin": 0} | layout))
