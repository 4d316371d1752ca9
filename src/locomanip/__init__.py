from locomanip.envs import env_ids, register
