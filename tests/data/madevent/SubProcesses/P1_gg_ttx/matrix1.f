C     Only what feynjit reads of a matrix element: this does not compile.
      PARAMETER (NCOMB=16)
      DATA (NHEL(I,   1),I=1,4) / 1, 1, 1, 1/
      DATA (NHEL(I,   2),I=1,4) /-1, 1, 1, 1/
      DATA (NHEL(I,   3),I=1,4) / 1,-1, 1, 1/
      DATA (NHEL(I,   4),I=1,4) /-1,-1, 1, 1/
      DATA (NHEL(I,   5),I=1,4) / 1, 1,-1, 1/
      DATA (NHEL(I,   6),I=1,4) /-1, 1,-1, 1/
      DATA (NHEL(I,   7),I=1,4) / 1,-1,-1, 1/
      DATA (NHEL(I,   8),I=1,4) /-1,-1,-1, 1/
      DATA (NHEL(I,   9),I=1,4) / 1, 1, 1,-1/
      DATA (NHEL(I,  10),I=1,4) /-1, 1, 1,-1/
      DATA (NHEL(I,  11),I=1,4) / 1,-1, 1,-1/
      DATA (NHEL(I,  12),I=1,4) /-1,-1, 1,-1/
      DATA (NHEL(I,  13),I=1,4) / 1, 1,-1,-1/
      DATA (NHEL(I,  14),I=1,4) /-1, 1,-1,-1/
      DATA (NHEL(I,  15),I=1,4) / 1,-1,-1,-1/
      DATA (NHEL(I,  16),I=1,4) /-1,-1,-1,-1/
      CALL VECTOR(P(0,1),ZERO,NHEL(1),W(1,1))
      CALL VECTOR(P(0,2),ZERO,NHEL(2),W(1,2))
      CALL SPINOR(P(0,3),MT,NHEL(3),W(1,3))
      CALL SPINOR(P(0,4),MT,NHEL(4),W(1,4))
      CALL GLUON_LINE(W(1,1),W(1,2),G(IVEC),ZERO,FK_ZERO,W(1,5))
      CALL TOP_LINE(W(1,3),W(1,1),G(IVEC),MT,FK_WT,W(1,5))
      CALL TOP_LINE(W(1,4),W(1,1),G(IVEC),MT,
     $ FK_WT,W(1,5))
