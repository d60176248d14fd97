<?xml version="1.0" encoding="UTF-8" ?>
<!--
  An unfold-config.xml for solvers that use unfold_precice.Participant. It must lie beside the
  preCICE configuration. <run>, <mesh> and <interface> take all that bridge.xml shows.
-->
<unfold-configuration version="1" precice-config="precice-config.xml">
  <!-- Makes requires_mesh_connectivity_for() true. Cells that a solver sets unasked are used too. -->
  <mesh name="Solid-Mesh" cells="true" />

  <in-process>
    <!-- A listed solver maps what it reads, and also what it writes for a solver that is not. -->
    <solver name="Fluid" />
    <solver name="Solid" />

    <interface fluid-mesh="Fluid-Mesh" solid-mesh="Solid-Mesh">
      <data name="Force" to="solid" constraint="conservative" />
      <data name="Displacement" to="fluid" constraint="consistent" />
    </interface>
  </in-process>
</unfold-configuration>
