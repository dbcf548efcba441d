"""g g > t t~ g at three random events, with a top mass of 172.5 GeV."""

import feynjit

process = feynjit.load("g g > t t~ g", parameters={"MT": 172.5})
momenta, alpha_s = process.random_events(3)
for value in process(momenta, alpha_s=alpha_s):
    print(f"{value:.16e}")
