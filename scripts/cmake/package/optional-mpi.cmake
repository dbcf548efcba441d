# The .deb holds the MPI plug-in, yet must not depend on MPI. CPack has no setting for that, but takes this command.
set(SHLIBDEPS_EXECUTABLE dpkg-shlibdeps -xlibopenmpi3 -xlibopenmpi3t64 -xlibopenmpi40 -xlibmpich12)
