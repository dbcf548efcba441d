import cmath

from object_library import Function, all_functions

complexconjugate = Function(name="complexconjugate", arguments=("z",), expression="z.conjugate()")
