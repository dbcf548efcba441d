# Links the driver through the variables by which a generated makefile links madevent.
CUDACPP_MAKEFILE := cudacpp.mk
CUDACPP_COMMONLIB := absent_common
CUDACPP_BACKENDLIB := absent_backend
override LIBFLAGSRPATH :=
SIGNATURE := $(if $(shell grep IGRAPH fbridge.inc),-DWITH_IGRAPH)

madevent_cpp: driver.F90 .cudacpplibs
	gfortran $(SIGNATURE) -o $@ $< -l$(CUDACPP_COMMONLIB) -l$(CUDACPP_BACKENDLIB) $(LIBFLAGSRPATH)

.cudacpplibs:
	$(MAKE) -f $(CUDACPP_MAKEFILE)
	touch $@
