from object_library import Propagator, all_propagators

RunningWidth = Propagator(name="RunningWidth", numerator="1 + shift", denominator="P('mu', id)*P('mu', id) - Mass(id)*Mass(id) + complex(0,1)*P('nu', id)*P('nu', id)*Width(id)/Mass(id)")
PartlyLongitudinal = Propagator(name="PartlyLongitudinal", numerator="-Metric(1, 2) + fraction*P(1, id)*P(2, id)/Mass(id)**2", denominator="P('mu', id)*P('mu', id) - Mass(id)*Mass(id) + complex(0,1)*Mass(id)*Width(id)")
ScaledMass = Propagator(name="ScaledMass", numerator="Gamma('mu', 1, 2)*P('mu', id) + ratio*Mass(id)*Identity(1, 2)", denominator="P('mu', id)*P('mu', id) - Mass(id)*Mass(id) + complex(0,1)*Mass(id)*Width(id)")
