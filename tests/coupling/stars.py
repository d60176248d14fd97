"""Cases in which one fluid, with centres and nodes, meets several solids."""


def star(kind, solids=("Left", "Right"), initial=False):
    """`kind` is "multi", or the scheme that each solid runs with the fluid."""
    flag = ' initialize="yes"' * initial
    declared = fluid = others = channels = ""
    exchanges = {}
    for name in solids:
        load, motion = f"Stress-{name}", f"Displacement-{name}"
        declared += f"""
  <data:vector name="{load}" /><data:vector name="{motion}" />"""
        others += f"""
  <participant name="{name}">
    <provide-mesh name="{name}-Mesh" /><receive-mesh name="{name}-Centres" from="Fluid" />
    <read-data name="{load}" mesh="{name}-Mesh" /><write-data name="{motion}" mesh="{name}-Mesh" />
    {_reading(f"{name}-Centres", f"{name}-Mesh")}
  </participant>"""
        fluid += f"""
    <provide-mesh name="{name}-Centres" /><provide-mesh name="{name}-Nodes" />
    <receive-mesh name="{name}-Mesh" from="{name}" />
    <write-data name="{load}" mesh="{name}-Centres" />
    <read-data name="{motion}" mesh="{name}-Nodes" />
    {_reading(f"{name}-Mesh", f"{name}-Nodes")}"""
        channels += (
            f'\n  <m2n:sockets acceptor="Fluid" connector="{name}" exchange-directory=".." />'
        )
        exchanges[name] = f"""
    <exchange data="{load}" mesh="{name}-Centres" from="Fluid" to="{name}"{flag} />
    <exchange data="{motion}" mesh="{name}-Mesh" from="{name}" to="Fluid"{flag} />"""
    for name in solids:
        load, motion = (f'<use-data name="{data}-{name}" />' for data in ("Stress", "Displacement"))
        for mesh, used in (("Centres", load), ("Nodes", motion), ("Mesh", load + motion)):
            declared += f'\n  <mesh name="{name}-{mesh}" dimensions="2">{used}</mesh>'
    if kind == "multi":
        body = '<participant name="Fluid" control="yes" />'
        body += "".join(f'<participant name="{name}" />' for name in solids)
        body += "".join(exchanges.values())
        for name in solids:
            body += f"""
    <relative-convergence-measure limit="1e-6" data="Stress-{name}" mesh="{name}-Centres" />"""
        bodies = [
            body + '<acceleration:constant><relaxation value="0.7" /></acceleration:constant>'
        ]
    else:
        bodies = [f'<participants first="Fluid" second="{n}" />{exchanges[n]}' for n in solids]
    schemes = "".join(
        f"""
  <coupling-scheme:{kind}>
    <time-window-size value="0.1" /><max-time value="0.3" />{body}
  </coupling-scheme:{kind}>"""
        for body in bodies
    )
    return f"""<precice-configuration>
  <log enabled="false" />{declared}
  <participant name="Fluid">{fluid}
  </participant>{others}{channels}{schemes}
</precice-configuration>
"""


def _reading(source, target):
    ends = f'from="{source}" to="{target}"'
    return f'<mapping:nearest-neighbor direction="read" {ends} constraint="consistent" />'
