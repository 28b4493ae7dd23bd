// The films as a code-first NestJS module.
import type { IncomingMessage } from 'node:http';
import { ApolloDriver, type ApolloDriverConfig } from '@nestjs/apollo';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import {
  Args,
  Context,
  Extensions,
  Field,
  GraphQLModule,
  Int,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from '@nestjs/graphql';
import { type Loaders, useBreakwater } from 'breakwater';
import { db, films, pool } from '../after/db.js';
import { loaders } from '../after/loaders.js';

@ObjectType()
class Film {
  @Field(() => Int) id!: number;
  @Field() title!: string;
}

@Resolver()
class FilmResolver {
  @Query(() => Film, { nullable: true })
  @Extensions({ directives: { cache: { ttlSeconds: 3600 } } })
  film(@Args('id', { type: () => Int }) id: number, @Context('loaders') { film }: Loaders<typeof loaders>) {
    return film.load(id);
  }

  @Mutation(() => Film)
  @Extensions({ directives: { idempotent: {} } })
  async addFilm(@Args('idempotencyKey') _key: string, @Args('title') title: string) {
    const [film] = await db.insert(films).values({ title }).returning();
    return film;
  }
}

const breakwater = useBreakwater<{ req: IncomingMessage }>({
  pool,
  loaders,
  // Believes whoever asks. A real host checks a token or a cookie here.
  user: ({ req }) => req.headers['x-user']?.toString(),
});

@Module({
  imports: [
    GraphQLModule.forRoot<ApolloDriverConfig>({
      driver: ApolloDriver,
      autoSchemaFile: true,
      transformSchema: breakwater.wrapSchema,
    }),
  ],
  providers: [FilmResolver],
})
class FilmsModule {
  onApplicationBootstrap = () => breakwater.start();
  onApplicationShutdown = () => breakwater.stop().then(() => pool.end());
}

const app = await NestFactory.create(FilmsModule, { logger: ['error', 'warn'] });
await app.enableShutdownHooks().listen(Number(process.env.PORT ?? 4006), '127.0.0.1');
console.log(`Listening at ${await app.getUrl()}/graphql`);
