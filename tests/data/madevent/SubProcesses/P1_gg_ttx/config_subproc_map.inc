C     No configuration has the number of its diagram.
      DATA (CONFSUB(I,1),I=1,1)/2/
      DATA (CONFSUB(I,2),I=1,1)/3/
      DATA (CONFSUB(I,3),I=1,1)/1/
