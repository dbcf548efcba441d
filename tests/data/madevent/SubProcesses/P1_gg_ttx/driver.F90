! Calls the bridge in MadEvent's order, on a batch from standard input: its size and legs, and then for each
! event its momenta, alpha_s, channel, two random numbers and igraph. Prints for each event the value, helicity
! and colour with its channel, and the same without.
#ifdef WITH_IGRAPH
#define OPTIONAL_IGRAPH igraph,
#else
#define OPTIONAL_IGRAPH
#endif
program driver
  implicit none
  integer*8 :: bridge
  integer :: events, legs, event, good, total
  double precision, allocatable :: p(:, :, :), alpha_s(:), g(:), rhel(:), rcol(:), values(:, :)
  integer, allocatable :: channels(:), igraph(:), helicities(:, :), colours(:, :)

  read (*, *) events, legs
  allocate (p(0:3, legs, events), alpha_s(events), rhel(events), rcol(events), channels(events), igraph(events))
  allocate (values(events, 2), helicities(events, 2), colours(events, 2))
  do event = 1, events
    read (*, *) p(:, :, event), alpha_s(event), channels(event), rhel(event), rcol(event), igraph(event)
  end do
  g = sqrt(4*acos(-1d0)*alpha_s)
  values = -1

  call fbridgecreate(bridge, events, legs, 4)
  call fbridgesequence_nomultichannel(bridge, p, g, rhel, rcol, OPTIONAL_IGRAPH &
                                      values(:, 2), helicities(:, 2), colours(:, 2), .true.)
  if (any(values > -1)) error stop 'the call that only prepares wrote values'
  call fbridgegetngoodhel(bridge, good, total)
  if (total /= 2**legs .or. good < 1 .or. good > total) error stop 'wrong count of helicities'
  call fbridgesequence(bridge, p, g, rhel, rcol, channels, OPTIONAL_IGRAPH &
                       values(:, 1), helicities(:, 1), colours(:, 1), .false.)
  call fbridgesequence_nomultichannel(bridge, p, g, rhel, rcol, OPTIONAL_IGRAPH &
                                      values(:, 2), helicities(:, 2), colours(:, 2), .false.)
  call fbridgedelete(bridge)

  do event = 1, events
    print '(2(es26.17e3, 2i4))', values(event, 1), helicities(event, 1), colours(event, 1), &
      values(event, 2), helicities(event, 2), colours(event, 2)
  end do
  deallocate (p, alpha_s, g, rhel, rcol, values, channels, igraph, helicities, colours)
end program
