# In a fermion vertex, leg 1 is the antifermion and leg 2 the fermion. All momenta flow out.

three_scalars = Lorentz("three_scalars", [1, 1, 1], "1")
four_scalars = Lorentz("four_scalars", [1, 1, 1, 1], "1")
vectors_scalar = Lorentz("vectors_scalar", [3, 3, 1], "Metric(1,2)")
vectors_scalars = Lorentz("vectors_scalars", [3, 3, 1, 1], "Metric(1,2)")

yukawa = Lorentz("yukawa", [2, 2, 1], "Identity(2,1)")
vector = Lorentz("vector", [2, 2, 3], "Gamma(3,2,1)")
left = Lorentz("left", [2, 2, 3], "Gamma(3,2,-1)*ProjM(-1,1)")
right = Lorentz("right", [2, 2, 3], "Gamma(3,2,-1)*ProjP(-1,1)")

three_vectors = Lorentz(
    "three_vectors",
    [3, 3, 3],
    "Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3)) + Metric(1,3)*(P(2,3) - P(2,1))",
)

# Each goes with the colour factor that joins the same two pairs of gluons.
gluons_12_34 = Lorentz("gluons_12_34", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,3)*Metric(2,4)")
gluons_13_24 = Lorentz("gluons_13_24", [3, 3, 3, 3], "Metric(1,4)*Metric(2,3) - Metric(1,2)*Metric(3,4)")
gluons_14_23 = Lorentz("gluons_14_23", [3, 3, 3, 3], "Metric(1,3)*Metric(2,4) - Metric(1,2)*Metric(3,4)")

# Legs 1 and 2 are the neutral pair, or the pair of equal charge.
four_vectors = Lorentz(
    "four_vectors",
    [3, 3, 3, 3],
    "2*Metric(1,2)*Metric(3,4) - Metric(1,3)*Metric(2,4) - Metric(1,4)*Metric(2,3)",
)
