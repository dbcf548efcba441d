C     feynjit reads only the arguments of this routine.
      INTERFACE
        SUBROUTINE FBRIDGESEQUENCE(HANDLE, P, G, RHEL, RCOL, CHANNELS,
     &    IGRAPH, VALUES, HELICITIES, COLOURS, PREPARE)
        END SUBROUTINE
      END INTERFACE
