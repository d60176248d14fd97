<?xml version="1.0" encoding="UTF-8" ?>
<precice-configuration>
  <log>
    <sink
      filter="%Severity% > info"
      format="---[precice] %ColorizedSeverity% %Message%"
      enabled="true" />
  </log>

  <data:scalar name="Pressure" />
  <data:scalar name="Heat-Flux" />
  <data:vector name="Displacement" />
  <data:scalar name="Temperature" />

  <mesh name="Fluid-Mesh" dimensions="3">
    <use-data name="Pressure" />
    <use-data name="Heat-Flux" />
    <use-data name="Displacement" />
    <use-data name="Temperature" />
  </mesh>

  <mesh name="Solid-Mesh" dimensions="3">
    <use-data name="Pressure" />
    <use-data name="Heat-Flux" />
    <use-data name="Displacement" />
    <use-data name="Temperature" />
  </mesh>

  <participant name="Fluid">
    <provide-mesh name="Fluid-Mesh" />
    <receive-mesh name="Solid-Mesh" from="Solid" />
    <write-data name="Pressure" mesh="Fluid-Mesh" />
    <write-data name="Heat-Flux" mesh="Fluid-Mesh" />
    <read-data name="Displacement" mesh="Fluid-Mesh" />
    <read-data name="Temperature" mesh="Fluid-Mesh" />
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
    <read-data name="Heat-Flux" mesh="Solid-Mesh" />
    <write-data name="Displacement" mesh="Solid-Mesh" />
    <write-data name="Temperature" mesh="Solid-Mesh" />
  </participant>

  <m2n:sockets acceptor="Fluid" connector="Solid" exchange-directory=".." />

  <coupling-scheme:serial-implicit>
    <time-window-size value="0.5" />
    <max-time value="1" />
    <participants first="Fluid" second="Solid" />
    <exchange data="Pressure" mesh="Solid-Mesh" from="Fluid" to="Solid" />
    <exchange data="Heat-Flux" mesh="Solid-Mesh" from="Fluid" to="Solid" />
    <exchange data="Displacement" mesh="Solid-Mesh" from="Solid" to="Fluid" />
    <exchange data="Temperature" mesh="Solid-Mesh" from="Solid" to="Fluid" />
    <max-iterations value="20" />
    <relative-convergence-measure limit="1e-4" data="Displacement" mesh="Solid-Mesh" />
    <relative-convergence-measure limit="1e-4" data="Temperature" mesh="Solid-Mesh" />
    <acceleration:IQN-ILS>
      <data name="Displacement" mesh="Solid-Mesh" />
      <data name="Temperature" mesh="Solid-Mesh" />
      <initial-relaxation value="0.8" />
      <max-used-iterations value="20" />
      <time-windows-reused value="0" />
    </acceleration:IQN-ILS>
  </coupling-scheme:serial-implicit>
</precice-configuration>
