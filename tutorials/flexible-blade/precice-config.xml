<?xml version="1.0" encoding="UTF-8" ?>
<precice-configuration>
  <log>
    <sink
      filter="%Severity% > info"
      format="---[precice] %ColorizedSeverity% %Message%"
      enabled="true" />
  </log>

  <data:scalar name="Pressure" />
  <data:vector name="Displacement" />

  <mesh name="Fluid-Mesh" dimensions="3">
    <use-data name="Pressure" />
    <use-data name="Displacement" />
  </mesh>

  <mesh name="Solid-Mesh" dimensions="3">
    <use-data name="Pressure" />
    <use-data name="Displacement" />
  </mesh>

  <participant name="Fluid">
    <provide-mesh name="Fluid-Mesh" />
    <receive-mesh name="Solid-Mesh" from="Solid" />
    <write-data name="Pressure" mesh="Fluid-Mesh" />
    <read-data name="Displacement" mesh="Fluid-Mesh" />
    <mapping:nearest-neighbor
      direction="write"
      from="Fluid-Mesh"
      to="Solid-Mesh"
      constraint="consistent" />
    <mapping:nearest-neighbor
      direction="read"
      from="Solid-Mesh"
      to="Fluid-Mesh"
      constraint="consistent" />
  </participant>

  <participant name="Solid">
    <provide-mesh name="Solid-Mesh" />
    <read-data name="Pressure" mesh="Solid-Mesh" />
    <write-data name="Displacement" mesh="Solid-Mesh" />
  </participant>

  <m2n:sockets acceptor="Fluid" connector="Solid" exchange-directory=".." />

  <coupling-scheme:serial-implicit>
    <time-window-size value="0.5" />
    <max-time value="1" />
    <participants first="Fluid" second="Solid" />
    <exchange data="Pressure" mesh="Solid-Mesh" from="Fluid" to="Solid" />
    <exchange data="Displacement" mesh="Solid-Mesh" from="Solid" to="Fluid" />
    <max-iterations value="20" />
    <relative-convergence-measure limit="1e-4" data="Displacement" mesh="Solid-Mesh" />
    <acceleration:IQN-ILS>
      <data name="Displacement" mesh="Solid-Mesh" />
      <initial-relaxation value="0.8" />
      <max-used-iterations value="20" />
      <time-windows-reused value="0" />
    </acceleration:IQN-ILS>
  </coupling-scheme:serial-implicit>
</precice-configuration>
