      DATA(ICOLAMP(I,1,1),I=1,2)/.TRUE.
     $ ,.TRUE./
      DATA(ICOLAMP(I,2,1),I=1,2)/.FALSE.,.TRUE./
      DATA(ICOLAMP(I,3,1),I=1,2)/.TRUE.,.FALSE./
