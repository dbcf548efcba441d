import parameters as P
from object_library import Running, all_running_elements

RGE_1 = Running(name="RGE_1", run_objects=[[P.c1, P.c1, P.aS]], value="-6/(4*cmath.pi)")
RGE_2 = Running(name="RGE_2", run_objects=[[P.c8, P.c1, P.aS]], value="12/(4*cmath.pi)")
