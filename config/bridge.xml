<?xml version="1.0" encoding="UTF-8" ?>
<!--
  An unfold-config.xml with every tag and attribute. `unfold-precice convert` writes the few that
  are required; the defaults of the others need no tuning. Paths count from this file's folder.
-->
<unfold-configuration version="1" precice-config="precice-config.xml">
  <!--
    threads       of the mapping, in each process; by default the cores, up to 8
    wait          seconds to wait for each solver to start; by default 120
    log-balances  log the force and moment on both meshes in each time window
  -->
  <run threads="2" wait="600" log-balances="true" />

  <!--
    file    gives the mesh's cells; its nodes must be the solver's vertices, in any order
    set     takes only this patch or node set of the file; may be repeated
    region  xmin xmax ymin ymax [zmin zmax], so that each MPI rank can receive its own part
  -->
  <mesh name="Solid-Mesh" file="solid/blade.inp">
    <set name="WETTED" />
  </mesh>
  <mesh name="Fluid-Mesh" region="0 1  -0.2 0.2  0 3" />

  <!--
    One for each coupling scheme of the original case.
    relay, deputy  the mapper's two participants in precice-config.xml
    substeps       equal steps of the relay's solver in a window; set it only if `run` asks for it
  -->
  <bridge relay="Unfold-Fluid-Relay" deputy="Unfold-Fluid-Deputy" substeps="1">
    <!--
      One for each pair of meshes.
      cache      keeps the mapping, so that a restart on the same meshes skips the set-up
      report     an HTML page on the mapping, and its figures as JSON beside it
      bounded    keeps each value within its neighbours' range, for shocks and temperatures
      uncovered  refuse (the default), nearest or zero, where the other mesh does not reach

      The rest choose the paper's method. Without them: unfolding="atlas" and
      interpolation="polyharmonic", which take no parameters.
      neighbours, fit-nodes  its k and l
      landmark-share         for unfolding="landmark-isomap"
      cutting-plane          a point, then a normal
    -->
    <interface
      fluid-mesh="Fluid-Mesh"
      solid-mesh="Solid-Mesh"
      cache="mapping.npz"
      report="mapping.html"
      bounded="false"
      uncovered="nearest"
      unfolding="landmark-isomap"
      interpolation="quadratic-least-squares"
      neighbours="12"
      fit-nodes="14"
      landmark-share="0.01"
      cutting-plane="0 0 0  0 1 0">
      <!--
        x_fluid = scale * rotation @ x_solid + shift. The rotation is in degrees about x, y and z
        (one angle in 2D), or a matrix row by row.
      -->
      <transform scale="0.001" rotation="0 0 90" shift="0 0 0.5" />

      <!--
        One for each data that is exchanged.
        to          solid or fluid
        constraint  consistent, conservative or scaled-consistent
        rigid       whether vectors are forces or motion, which keep moments and rigid motion; by
                    default true if conservative to the solid, or consistent to the fluid
        face        net (the default), front, back or sum, on a shell that is wetted on both faces
      -->
      <data name="Pressure" to="solid" constraint="consistent" face="net" />
      <data name="Displacement" to="fluid" constraint="consistent" rigid="true" />
    </interface>
  </bridge>
</unfold-configuration>
