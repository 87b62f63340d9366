import koopscope as ks
from koopscope.dictionaries import DICTIONARIES
from koopscope.systems import SYSTEMS
from koopscope_dashboard.commands.arguments import option
from koopscope_dashboard.recipes import BUILT_IN, exposed


def list_options() -> None:
    """List the systems, records and dictionaries with their options, and the options for reading files."""
    for key, title in BUILT_IN.items():
        options = " ".join(map(option, exposed(SYSTEMS[key]))) if key in SYSTEMS else ""
        print(f"{key:25}{title}  {options}".rstrip())
    print()
    for key, kind in DICTIONARIES.items():
        print(f"--dictionary {key:12}{' '.join(map(option, exposed(kind)))}")
    print()
    for name, parameter in exposed(ks.reading.Choices).items():
        values = f" One of: {', '.join(parameter.objects)}." if hasattr(parameter, "objects") else ""
        print(f"{option(name):25}{parameter.doc}{values}")
