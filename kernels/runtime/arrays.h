// Every array of a batch beside the momenta. A kernel's job, the engine, the C interface, Python, the
// command's columns, the wire and OpenAPI all follow these two tables. The host includes this too.
#pragma once

// NOLINTBEGIN(cppcoreguidelines-macro-usage, bugprone-macro-parentheses): the names become members

/// ONE(name, type, help) has an entry for each event. All are optional.
#define FJ_INPUTS(ONE)                                                                          \
  ONE(alpha_s, double, "The strong coupling, which is otherwise the param card's.")             \
  ONE(channel, int, "A diagram that is a channel, or none.")                                    \
  ONE(colour_channel, int, "Unless it is none, it replaces `channel` in the pick of a colour.") \
  ONE(helicity, int, "The helicity combination of `at_helicity`.")                              \
  ONE(random_helicity, double, "A number in [0, 1] that picks the helicity; 0.5 if absent.")    \
  ONE(random_colour, double, "A number in [0, 1] that picks the colour flow; 0.5 if absent.")   \
  ONE(random_diagram, double, "A number in [0, 1] that picks the diagram; 0.5 if absent.")

/// ONE(name, type, need, help) has an entry for each event, and ROWS(name, type, need, help, extents...) a
/// row. The need is what the kernel must compute for it: see ir/request.h.
#define FJ_OUTPUTS(ONE, ROWS)                                                                                \
  ONE(values, double, nothing, "The squared amplitude, summed over final and averaged over initial states.") \
  ONE(status, EventStatus, nothing,                                                                          \
      "0 good; 1 a bad input; 2 no finite value; 3 to 5 a bad channel, random number or helicity; 6 bad "    \
      "momenta.")                                                                                            \
  ROWS(orders, double, nothing, "The parts of the value by squared coupling order.", orders)                 \
  ONE(errors, double, errors, "An estimate of the value's relative rounding error.")                         \
  ONE(weighted, double, diagrams, "The value times the share of the event's channel.")                       \
  ONE(at_helicity, double, one_helicity, "The part of the value that has the event's helicity.")             \
  ONE(helicity, int, helicities, "A helicity combination, picked by its part of the value.")                 \
  ONE(colour, int, helicities, "A colour flow, picked among those that the channel allows.")                 \
  ONE(diagram, int, diagrams, "The event's channel, or else one that is picked by the shares.")              \
  ROWS(shares, double, diagrams, "The share of each diagram; zero for one that is no channel.", diagrams)    \
  ROWS(helicity_values, double, helicities, "The parts of the value by helicity.", helicities)               \
  ROWS(amplitudes, double, helicities, "The coefficient of each colour flow.", helicities, flows, parts)     \
  ROWS(flow_values, double, helicities,                                                                      \
       "That coefficient squared and summed over the helicities, with no average.", flows)                   \
  ONE(sampled, double, one_helicity, "An unbiased estimate of the value, from one helicity combination.")    \
  ONE(sampled_helicity, int, one_helicity, "That combination, drawn evenly from those that don't vanish.")   \
  ONE(weighted_at_helicity, double, its_diagrams,                                                            \
      "`at_helicity`, or else `sampled`, times the channel's share in that helicity.")                       \
  ONE(colour_at_helicity, int, its_flows, "As `colour`, by the flows of that helicity alone.")               \
  ONE(diagram_at_helicity, int, its_diagrams, "As `diagram`, by the shares in that helicity.")               \
  ROWS(shares_at_helicity, double, its_diagrams, "As `shares`, in that helicity.", diagrams)                 \
  ROWS(polynomial, double, polynomial,                                                                       \
       "The coefficients of 1, of each input in `wrt`, and of each product of two.", terms)                  \
  ROWS(polynomial_at_helicity, double, its_terms, "Those of `at_helicity`, or else of `sampled`.", terms)    \
  ROWS(d_momenta, double, d_momenta,                                                                         \
       "The value's derivative by px, py and pz of each leg, which stays on its shell.", legs, axes)         \
  ROWS(d_four_momenta, double, d_momenta, "That by E, px, py and pz, with the other three fixed.", legs,     \
       components)                                                                                           \
  ROWS(d_parameters, double, d_parameters, "That by each input in `wrt`, through all that depends on it.",   \
       wrt)                                                                                                  \
  ROWS(colour_correlated, double, colour_correlated,                                                         \
       "<Ti.Tj> for each two legs; zero if one is colourless.", legs, legs)                                  \
  ROWS(density, double, density, "The spin density matrix of the option `density-legs`.", states, states,    \
       parts)                                                                                                \
  ROWS(spin_correlated, double, spin_correlated,                                                             \
       "The spin-correlated tensor of each massless vector boson; zero for other legs.", legs, components,   \
       components)

// NOLINTEND(cppcoreguidelines-macro-usage, bugprone-macro-parentheses)

namespace feynjit {

enum class EventStatus : unsigned char {
  ok = 0,
  bad_input = 1,          ///< a number is not finite, a width is negative, or alpha_s lies outside [0, 1]
  not_finite = 2,         ///< the input is finite and the value is not, as on a pole without a width
  bad_channel = 3,        ///< for this and those below, values are NaN and nothing is picked
  bad_random_number = 4,  ///< outside [0, 1]
  bad_helicity = 5,
  bad_momenta = 6,  ///< a leg is far off its mass shell, or momentum is far from conserved
};

}  // namespace feynjit
