import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { apiQuery, connector } from '../data/api.js';
import { UnreachableError } from '../data/connector.js';

/**
 * Asks again for everything when the store changes or the server comes back. True while the server is away.
 * It polls, as a stream for each tab would use up the six connections that a browser allows.
 */
export function useLiveUpdates(): boolean {
  const client = useQueryClient();
  const { data, error } = useQuery({
    ...apiQuery<{ stamp: string; watching: boolean }>('changes'),
    enabled: connector.live,
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.watching ? 100 : 1000),
  });
  const state = error ? 'away' : data?.stamp;
  const seen = useRef(state);
  useEffect(() => {
    if (seen.current !== undefined && seen.current !== state && state !== 'away') {
      // An answer that is already on its way may be from before the change.
      const others = { predicate: ({ queryKey }: { queryKey: readonly unknown[] }) => queryKey[0] !== 'changes' };
      client.cancelQueries(others).then(() => client.invalidateQueries(others));
    }
    seen.current = state;
  }, [state, client]);
  return error instanceof UnreachableError;
}
