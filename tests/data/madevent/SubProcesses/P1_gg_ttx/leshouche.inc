      DATA (IDUP(I,1,1),I=1,4)/21,21,6,-6/
C     The top has the colour of the second gluon.
      DATA (ICOLUP(1,I,1,1),I=1, 4)/503,501,501,  0/
      DATA (ICOLUP(2,I,1,1),I=1, 4)/502,503,  0,502/
C     The top has the colour of the first gluon.
      DATA (ICOLUP(1,I,2,1),I=1, 4)/501,502,501,  0/
      DATA (ICOLUP(2,I,2,1),I=1, 4)/502,503,  0,503/
