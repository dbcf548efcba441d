from object_library import Function, all_functions

triangle = Function(name="triangle", arguments=("t",), expression="cmath.asin(cmath.sqrt(t))**2 if t <= 1 else -(cmath.log((1 + cmath.sqrt(1 - 1/t))/(1 - cmath.sqrt(1 - 1/t))) - 1j*cmath.pi)**2/4")
